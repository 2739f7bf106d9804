# The limits are those of China's surface water standard, GB 3838-2002.
# The readings are illustrative: they are made up.
title: 河流断面水质的灰色聚类评价（示例数据）
language: $language
params: {data: samples.csv, language: zh, formats: [html, md]}
steps:
  数据: {use: load, path: $data, id: 断面}
  水质类别: {use: grey_cluster, data: 数据, centres: limits.csv}
  report: {use: report, formats: $formats}
