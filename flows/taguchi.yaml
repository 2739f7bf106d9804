description: Find the best factor levels of an experiment with several responses.
title: $title
language: $language
params:
  data: {required: true, description: "The data file."}
  factors: {required: true, description: "The factor columns, as in [speed,feed]."}
  signal_to_noise: {default: true, description: "true, false, or each response with its replicate columns."}
  weights: {description: "A weight for each response; equal if left out."}
  id: {description: "The column that names the objects; found if left out."}
  sheet: {description: "The sheet of a workbook."}
  indicators: {description: "The columns to use, each with its direction if you like."}
  cost: {description: "Where less is better, as in [PM10,SO2]; [] if nowhere."}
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
    sheet: $sheet
    indicators: $indicators
    cost: $cost
    exclude: $exclude
    text: $factors
  scaled: {use: normalise, data: data, signal_to_noise: $signal_to_noise}
  ranking: {use: gra, data: scaled, weights: $weights}
  levels: {use: taguchi, data: data, factors: $factors, of: ranking}
  report: {use: report, formats: $formats}
