# An L9 turning experiment. The measurements are illustrative: they are generated.
title: Best settings for turning (illustrative data)
language: $language
params: {data: runs.csv, language: en, formats: [html, md]}
steps:
  data:
    use: load
    path: $data
    id: run
    indicators: {roughness 1: cost, roughness 2: cost, removal rate: benefit, force: cost}
  scaled:
    use: normalise
    data: data
    signal_to_noise: {roughness: [roughness 1, roughness 2]}
  ranking: {use: gra, data: scaled}
  levels: {use: taguchi, data: data, factors: [speed, feed, depth], of: ranking}
  report: {use: report, formats: $formats}
