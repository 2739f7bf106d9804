# Data: yearly means of US quarterly series from FRED and the Bureau of Labor Statistics
# (public domain), as shipped in statsmodels' macrodata data set.
# The recession of 2009 came next: a trend model cannot foresee a turn.
title: US economic trends, projected from 1999–2008
language: $language
params: {data: economy.csv, language: en, formats: [html, md]}
steps:
  data: {use: load, path: $data, time: year}
  ahead: {use: forecast, data: data, horizon: 3}
  report: {use: report, formats: $formats}
