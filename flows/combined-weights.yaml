description: Rank by GRA and TOPSIS with entropy and CRITIC weights combined, and test the winner.
title: $title
language: $language
params:
  data: {required: true, description: "The data file."}
  combine: {default: game, description: "How to combine the weights: game, product or mean."}
  spread: {default: 0.2, description: "How far each weight is varied."}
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
  entropy: {use: entropy, data: scaled}
  critic: {use: critic, data: scaled}
  weights: {use: combine, weights: [entropy, critic], method: $combine}
  ranking: {use: gra, data: scaled, weights: weights, rho: $rho}
  closeness: {use: topsis, data: scaled, weights: weights}
  robustness: {use: sensitivity, of: ranking, spread: $spread}
  report: {use: report, formats: $formats}
