from scratchml.numerics.adam import MEAN_DECAY, SQUARE_DECAY, AdamState

EXERCISE = "adam"


def adam_update(state, gradient, learning_rate):
    x, m, v, t = state
    t += 1
    m = m + (1 - MEAN_DECAY) * (gradient - m)
    v = v + (1 - SQUARE_DECAY) * (gradient * gradient - v)
    step = m / (1 - MEAN_DECAY**t) / ((v / (1 - SQUARE_DECAY**t)) ** 0.5 + 1e-8)
    return AdamState(x - learning_rate * step, m, v, t)


def adam_epoch(batch_objective, state, rows, batch_size, learning_rate):
    losses = []
    for start in range(0, len(rows), batch_size):
        batch = rows[start : start + batch_size]
        loss, gradient = batch_objective(state.x, batch)
        state = adam_update(state, gradient, learning_rate)
        losses += [loss] * len(batch)
    return state, sum(losses) / len(losses)
