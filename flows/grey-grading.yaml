description: Grade objects against a standard's limits, by grey clustering.
title: $title
language: $language
params:
  data: {required: true, description: "The data file."}
  limits: {required: true, description: "A file with a row for each indicator and a column for each grade."}
  classes: {description: "The grades' names; those of the file if left out."}
  weights: {description: "A weight for each indicator; equal if left out."}
  id: {description: "The column that names the objects; found if left out."}
  time: {description: "The column of periods; found if left out."}
  sheet: {description: "The sheet of a workbook."}
  indicators: {description: "The columns to use, each with its direction if you like."}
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
    exclude: $exclude
    missing: $missing
  grades: {use: grey_cluster, data: data, centres: $limits, classes: $classes, weights: $weights}
  report: {use: report, formats: $formats}
