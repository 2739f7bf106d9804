description: Find the attributes that decide an outcome, and the IF-THEN rules that do.
title: $title
language: $language
params:
  data: {required: true, description: "The data file."}
  decision: {required: true, description: "The column that is the outcome."}
  method: {default: quantile, description: "How numbers are cut: quantile, width or mdlp."}
  bins: {default: 3, description: "Into how many intervals."}
  id: {description: "The column that names the objects; found if left out."}
  time: {description: "The column of periods; found if left out."}
  sheet: {description: "The sheet of a workbook."}
  exclude: {description: "Ids or periods to leave out."}
  missing: {default: keep, description: "For blanks: keep, drop, mean or interpolate."}
  title: {description: "The report's title."}
  language: {default: en, description: "en or zh."}
  formats: {default: [html], description: "Any of html, md, docx and xlsx."}
steps:
  data:
    use: load
    path: $data
    keys: auto
    id: $id
    time: $time
    sheet: $sheet
    exclude: $exclude
    missing: $missing
    text: $decision
  labels: {use: discretise, data: data, decision: $decision, method: $method, bins: $bins}
  reduced: {use: reduct, data: labels, decision: $decision}
  rules: {use: rules, data: labels, decision: $decision}
  report: {use: report, formats: $formats}
