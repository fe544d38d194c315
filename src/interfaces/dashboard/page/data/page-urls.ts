function urlBuilder(prefix: string): (id: string) => string {
  return (id) => `${prefix}/${encodeURIComponent(id)}`;
}

/** The URL of the detail page for each kind of record. */
export const pageUrl = {
  object: urlBuilder("/objects"),
  finding: urlBuilder("/findings"),
  session: urlBuilder("/activity/sessions"),
  secret: urlBuilder("/secrets"),
  agent: urlBuilder("/agents"),
  asset: urlBuilder("/assets"),
  action: urlBuilder("/work/actions"),
  case: urlBuilder("/research/cases"),
  candidate: urlBuilder("/research/candidates"),
  advisory: urlBuilder("/research/advisories"),
  modelResult: urlBuilder("/research/models"),
};
