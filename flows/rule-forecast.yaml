description: Follow an outcome's rules through time, and forecast the next.
title: $title
language: $language
params:
  data: {required: true, description: "The data file."}
  decision: {required: true, description: "The column that is the outcome."}
  granule: {description: "The column that gives each row's granule; the time if left out."}
  period: {description: "Or a granule for each year, quarter, month, week or day."}
  size: {description: "Or a granule for every so many rows."}
  rows: {default: records, description: "records, or rules if each row is a rule already."}
  id: {description: "The column that names the objects; found if left out."}
  time: {description: "The column of periods; found if left out."}
  sheet: {description: "The sheet of a workbook."}
  exclude: {description: "Ids or periods to leave out."}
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
    text: $decision
  next:
    use: rule_forecast
    data: data
    decision: $decision
    granule: $granule
    period: $period
    size: $size
    rows: $rows
  report: {use: report, formats: $formats}
