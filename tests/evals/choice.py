"""Fits a conditional logit: of each group of alternatives, those that are right should get the chance."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize


@dataclass
class Choice:
    # The features of each alternative. One that lacks a feature has zero for it.
    alternatives: list[dict]
    right: list[bool]
    weight: float = 1


def fit_choices(choices, penalty):
    """The weights by feature. `penalty` draws those of the standardised features towards zero."""
    choices = [choice for choice in choices if any(choice.right) and not all(choice.right)]
    rows = [alternative for choice in choices for alternative in choice.alternatives]
    names = list(dict.fromkeys(name for row in rows for name in row))
    features = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    right = np.array([is_right for choice in choices for is_right in choice.right])
    weights = np.array([choice.weight for choice in choices])
    sizes = [len(choice.right) for choice in choices]
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    scale = np.array([_scale(name, rows) for name in names])
    penalties = np.array([0.001 if name.endswith("always") else penalty for name in names])
    features /= scale

    def loss(vector):
        scores = features @ vector
        powers = np.exp(np.maximum(scores - np.maximum.reduceat(scores, starts)[group], -200))
        of_all, of_right = np.add.reduceat(powers, starts), np.add.reduceat(powers * right, starts)
        slope = weights[group] * powers * (1 / of_all[group] - right / of_right[group])
        value = weights @ np.log(of_all / of_right) + penalties @ vector**2 / 2
        return value, slope @ features + penalties * vector

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 2000}).x
    return {name: round(float(weight), 4) for name, weight in zip(names, fitted / scale, strict=True)}


def _scale(name, rows):
    values = np.array([row[name] for row in rows if name in row], float)
    # A rare yes-or-no feature must not get a large weight from a handful of cases.
    return 0.5 if np.isin(values, (0, 1)).all() else values.std() or 1
