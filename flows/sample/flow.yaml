# A sample study. Run it with:  greyflow run flow.yaml --open
# The data and the judgements are illustrative: they are made up.
title: Choosing a supplier (illustrative data)
language: en                       # en or zh
params:
  data: suppliers.csv              # --data FILE runs the same study on another file
steps:
  data:
    use: load
    path: $data
    id: supplier
    indicators:                    # benefit: more is better. cost: less is better.
      price: cost
      quality:
        defect rate: cost
        service score: benefit
      delivery:
        delivery days: cost
        on-time rate: benefit
  scaled: {use: normalise, data: data, method: minmax}
  weights:
    use: ahp
    matrices:                      # "A = 3 B": A matters three times as much as B
      goal: [quality = 2 price, quality = 3 delivery, price = 2 delivery]
      quality: [defect rate = 3 service score]
      delivery: [on-time rate = 2 delivery days]
  ranking: {use: gra, data: scaled, weights: weights}
  robustness: {use: sensitivity, of: ranking}
  report: {use: report, formats: [html]}
