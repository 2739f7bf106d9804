import collections
import itertools

import numpy as np
import pytest

from greyflow.methods import discretise, reducts, rules
from greyflow.methods.rough import DecisionTable


def positive_region(x, decision, attributes):
    keys = [tuple(row) for row in x[:, list(attributes)].tolist()]
    seen = collections.defaultdict(set)
    for key, value in zip(keys, decision, strict=True):
        seen[key].add(value)
    return {row for row, key in enumerate(keys) if len(seen[key]) == 1}


def brute_force(x, decision):
    whole, found = positive_region(x, decision, range(x.shape[1])), []
    for size in range(x.shape[1] + 1):
        for subset in itertools.combinations(range(x.shape[1]), size):
            is_minimal = not any(set(smaller) <= set(subset) for smaller in found)
            if is_minimal and positive_region(x, decision, subset) == whole:
                found.append(subset)
    return found


def tables():
    """Small ones, of which about half are inconsistent."""
    rng = np.random.default_rng(0)
    for _ in range(120):
        x = rng.integers(0, rng.integers(2, 4), (rng.integers(4, 25), rng.integers(3, 8)))
        yield x, rng.integers(0, 3, len(x))


def test_reducts_cores_and_significance_equal_brute_force():
    inconsistent = 0
    for x, decision in tables():
        table, expected, every = DecisionTable(x, decision), brute_force(x, decision), x.shape[1]
        assert reducts.all_reducts(table) == reducts.Reducts(expected, True)
        assert reducts.one_reduct(table) in expected
        whole = len(positive_region(x, decision, range(every)))
        left = [len(positive_region(x, decision, set(range(every)) - {j})) for j in range(every)]
        lost = table.significance(range(every), range(every))
        assert lost == pytest.approx((whole - np.array(left)) / len(x))
        assert set(np.flatnonzero(lost)) == set(expected[0]).intersection(*expected)
        inconsistent += table.dependency < 1
    assert 30 < inconsistent < 100


def test_without_a_decision_a_reduct_keeps_the_partition():
    for x, _ in tables():
        assert reducts.all_reducts(DecisionTable(x)).found == brute_force(x, list(map(str, x)))


def test_rules_are_minimal_cover_every_row_and_state_true_figures():
    def meets(x, conditions):
        return np.all([np.ones(len(x)), *(x[:, j] == code for j, code in conditions)], axis=0)

    for x, decision in tables():
        found = rules.induce(DecisionTable(x, decision))
        certain, covered = np.zeros((2, len(x)), dtype=bool)
        for rule in found:
            rows, own = meets(x, rule.conditions), decision == rule.decision
            assert rule.support == (rows & own).sum()
            assert rule.confidence == pytest.approx(own[rows].mean())
            assert rule.coverage == pytest.approx(rows[own].mean())
            covered |= rows & own
            if rule.confidence == 1:
                certain |= rows
                for dropped in rule.conditions:
                    assert not own[meets(x, set(rule.conditions) - {dropped})].all()
        assert covered.all()
        assert set(np.flatnonzero(certain)) == positive_region(x, decision, range(x.shape[1]))
        decided = [found[number].decision for number in rules.apply(found, x)[certain]]
        assert decided == decision[certain].tolist()


def test_more_than_64_attributes():
    x = np.zeros((200, 150), dtype=int)
    x[:, [3, 70, 149]] = np.random.default_rng(0).integers(0, 2, (200, 3))
    x[:, 100] = x[:, 70]
    found = reducts.all_reducts(DecisionTable(x, x[:, 3] ^ x[:, 70] ^ x[:, 149]))
    assert found == reducts.Reducts([(3, 70, 149), (3, 100, 149)], True)


@pytest.mark.parametrize("bound", [{"most": 50}, {"work_limit": 300_000}])
def test_exponentially_many_reducts_give_a_partial_list_of_true_ones(bound):
    x = np.repeat(np.eye(31, 30, dtype=int), 2, axis=1)
    found = reducts.all_reducts(DecisionTable(x), **bound)
    assert not found.complete
    assert len(found.found) >= 10
    assert {tuple(j // 2 for j in reduct) for reduct in found.found} == {tuple(range(30))}
    assert found == reducts.all_reducts(DecisionTable(x[::-1]), **bound)


def test_mdlp_cuts_at_planted_steps_and_not_in_noise():
    x = np.arange(300.0)
    assert discretise.mdlp(x, (x >= 70).astype(int) + (x >= 200)).tolist() == [69.5, 199.5]
    assert not len(discretise.mdlp(x, np.random.default_rng(0).integers(0, 2, 300)))
