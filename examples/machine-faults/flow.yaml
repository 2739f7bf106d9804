# The inspections are illustrative: they are generated, with faults that follow heat and load
# until April, and heat and vibration after.
title: How the causes of a machine's faults drift (illustrative data)
language: $language
params: {data: inspections.csv, language: en, formats: [html, md]}
steps:
  data: {use: load, path: $data, time: date}
  next: {use: rule_forecast, data: data, decision: fault, period: month}
  report: {use: report, formats: $formats}
