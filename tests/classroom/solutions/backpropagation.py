import numpy as np

EXERCISE = "backpropagation"


def forward(layers, inputs, activation):
    outputs = [inputs]
    for W, b in layers[:-1]:
        outputs.append(activation.function((outputs[-1].T @ W.T + b).T))
    W, b = layers[-1]
    return [*outputs, (outputs[-1].T @ W.T + b).T]


def squared_error(predicted, targets):
    return ((predicted - targets) ** 2).sum() / 2, predicted - targets


def cross_entropy(scores, targets):
    p = np.exp(scores - scores.max(axis=0))
    p /= p.sum(axis=0)
    return -np.log(p[targets == 1]).sum(), p - targets


def layer_deltas(layers, outputs, delta, activation):
    if len(layers) == 1:
        return [delta]
    before = layers[-1].weights.T @ delta * activation.slope(outputs[-2])
    return [*layer_deltas(layers[:-1], outputs[:-1], before, activation), delta]


def backward(layers, outputs, delta, activation):
    deltas = layer_deltas(layers, outputs, delta, activation)
    return [(d @ outputs[i].T, d.sum(axis=1)) for i, d in enumerate(deltas)]
