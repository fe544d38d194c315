function urlBuilder(prefix: string): (id: string) => string {
  return (id) => `${prefix}/${encodeURIComponent(id)}`;
}

/** Where each kind of record has its page. */
export const pageUrl = {
  object: urlBuilder("/objects"),
  finding: urlBuilder("/findings"),
  asset: urlBuilder("/assets"),
  action: urlBuilder("/work/actions"),
  case: urlBuilder("/research/cases"),
  candidate: urlBuilder("/research/candidates"),
  advisory: urlBuilder("/research/advisories"),
  modelResult: urlBuilder("/research/models"),
};
