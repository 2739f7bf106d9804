description: Rank objects by grey relational degree, with entropy weights.
title: $title
language: $language
params:
  data: {required: true, description: "The data file."}
  rho: {default: 0.5, description: "The distinguishing coefficient."}
  id: {description: "The column that names the objects; found if left out."}
  time: {description: "The column of periods; found if left out."}
  sheet: {description: "The sheet of a workbook."}
  indicators: {description: "The columns to use, each with its direction if you like."}
  cost: {description: "Where less is better, as in [PM10,SO2]; [] if nowhere."}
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
    indicators: $indicators
    cost: $cost
    exclude: $exclude
    missing: $missing
  scaled: {use: normalise, data: data, method: minmax}
  weights: {use: entropy, data: scaled}
  ranking: {use: gra, data: scaled, weights: weights, rho: $rho}
  report: {use: report, formats: $formats}
