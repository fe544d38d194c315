import type { App } from "../../../app/app.ts";
import { gatherReport, PAGE_POLICY, renderReport, resolvePeriod } from "../../../app/report/mod.ts";
import { badParameter, parseTimeParameter, requireWord } from "../../../base/mod.ts";
import { PeriodReportSchema, REPORT_FORMATS, ReportQuerySchema } from "../../../contracts/mod.ts";
import { defineRoute, protocolResponse, type Route } from "../mod.ts";

const DOCUMENTS = {
  markdown: { type: "text/markdown", extension: "md" },
  html: { type: "text/html", extension: "html" },
};

export function reportRoutes(app: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "report",
      summary: "Get the report on a period: its figures, or a Markdown or HTML document",
      path: "/api/v1/report",
      query: ReportQuerySchema,
      response: PeriodReportSchema,
      documents: Object.values(DOCUMENTS).map(({ type }) => type),
      async handle({ query }) {
        const format = requireWord("format", query.format ?? "json", REPORT_FORMATS);
        const now = Date.now();
        const since = parseTimeParameter("since", query.since, now);
        const until = parseTimeParameter("until", query.until, now);
        const period = resolvePeriod({ since, until }, now);
        if (!period) throw badParameter("since", "Expected a time before the period's end");
        const report = await gatherReport(app, period, now);
        if (format === "json") return report;
        const { type, extension } = DOCUMENTS[format];
        return protocolResponse(renderReport(report, format), {
          type: `${type}; charset=utf-8`,
          headers: {
            "content-security-policy": `${PAGE_POLICY}; frame-ancestors 'none'`,
            "content-disposition": `inline; filename="secops-report-${report.until.slice(0, 10)}.${extension}"`,
          },
        });
      },
    }),
  ];
}
