# Data: yearly means of US quarterly series from FRED and the Bureau of Labor Statistics
# (public domain), as shipped in statsmodels' macrodata data set.
title: Which US economic series say the same thing, 1994–2008
language: $language
params: {data: economy.csv, language: en, formats: [html, md]}
steps:
  data: {use: load, path: $data, time: year}
  scaled: {use: normalise, data: data, method: initial}
  deng: {use: gra, data: scaled, reference: {column: GDP}}
  synthetic: {use: gra, data: scaled, reference: {column: GDP}, degree: synthetic}
  slope: {use: gra, data: scaled, reference: {column: GDP}, degree: slope}
  alike: {use: relational_cluster, data: scaled, threshold: 0.9}
  report: {use: report, formats: $formats}
