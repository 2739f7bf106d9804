# A shot-putter's best result and 16 training measures, 1982-86: a teaching example of grey
# relational analysis from Chinese modelling tutorials. x15 and x16 are sprint times.
title: What drives a shot-putter's result
language: $language
params: {data: training.csv, language: en, formats: [html, md]}
steps:
  data: {use: load, path: $data, time: year, cost: [x15, x16]}
  scaled: {use: normalise, data: data, method: initial}
  factors: {use: gra, data: scaled, reference: {column: result}}
  report: {use: report, formats: $formats}
