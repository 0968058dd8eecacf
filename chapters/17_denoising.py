# %% [markdown]
# # Study: denoising with an autoencoder that chooses its own width
#
# A phone can tell where it is from the signal strength along its way, but its readings are noisy,
# and now and then a whole stretch is off. A *trace* is a row of such readings. The classic repair
# is to throw the trace away and use a standard curve of signal against distance.
#
# The paper "Neural Networks Based Modeling with Adaptive Selection of Hidden Layer's Node for Path
# Loss Model" trains a denoising autoencoder instead. It maps a corrupted trace $\tilde x$ to
#
# $$h = s(W_1 \tilde x + b_1), \qquad z = W_2 h + b_2,$$
#
# with $s$ the sigmoid, and learns to make $z$ match the clean trace $x$. Hidden units are added and
# removed as it learns. This study repeats the paper's two cases, gives the network harder rivals
# than a fixed curve, and then takes it to routes that it has never seen.

# %%
from functools import partial

import numpy as np

from scratchml.datasets.questions import answered_csv, how_many_answered
from scratchml.datasets.traces import load_traces, traces_to_clean
from scratchml.radio.traces import simulate_survey
from scratchml.runner import begin
from scratchml.studies.denoising import figures as plots
from scratchml.studies.denoising.cleaning import OwnTraces
from scratchml.studies.denoising.denoisers import (
    CASES,
    FIXED_WIDTHS,
    autoencoders,
    baselines,
    score_rows,
    unshrunk,
)

report = begin("denoising", takes=["data", "predict"])
options = report.options
rng = np.random.default_rng(report.seed)

if options.data is None:
    traces = simulate_survey(rng)
else:
    traces = load_traces(options.data, options.reading, rng)
own = OwnTraces.of(traces_to_clean(options.predict, options.reading)) if options.predict else None
report.source(
    options.data_name or "drives along eight urban routes",
    simulated=options.data is None,
    notes=traces.notes,
)
report.say(
    f"There are {len(traces.train):,} traces to train on and {len(traces.test):,} to test on, of "
    f"{traces.train.shape[1]} readings each. They count as clean, and the study adds the damage."
    + (" A quick run stops long before the networks have converged." if report.quick else "")
)

# %% [markdown]
# ## Two kinds of damage, and the rivals
#
# In the case **noise**, every reading gets normal noise, 10 dB below the trace's own variance. In
# the case **distortion**, two short stretches are each shifted by up to 20 dB.
#
# The paper's only rival is the 3GPP curve, which ignores the trace altogether, as does the mean of
# the training traces. A moving average and a median know only that neighbours are alike. PCA keeps
# the directions in which clean traces vary. The hardest rival is the least-squares **linear** map
# from corrupted traces to clean ones: a network is worth its trouble only if it beats that.

# %%
denoisers, networks, steps = {}, {}, {}
for case, corruption in CASES.items():
    denoisers[case] = baselines(traces.train, corruption, rng)
    networks[case] = autoencoders(len(traces.train), corruption, report.seed, report.quick)
    for name, network in report.progress(networks[case].items(), case):
        if name.startswith("adaptive"):
            steps[case, name] = list(network.fit_steps(traces.train))
        else:
            network.fit(traces.train)
        denoisers[case][name] = network.denoise
    denoisers[case]["adaptive_unshrunk"] = partial(unshrunk, networks[case]["adaptive"])

# %% [markdown]
# ## How the width is chosen
#
# Denoise two independent corruptions of the same held-out traces, and call the errors $e_1$ and
# $e_2$. What they share is *bias*, and what they do not is *variance*:
#
# $$B = \mathrm{mean}(e_1 e_2), \qquad V = \tfrac12\,\mathrm{mean}\,(e_1 - e_2)^2, \qquad
# B + V = \mathrm{MSE}$$
#
# After each round of training, the rule **grows** by one unit if $B$ is above the level that seems
# within reach: the lowest lately, less as much again as it has just fallen. Otherwise it **prunes**
# the least significant unit by Optimal Brain Surgeon, if the other units could do that one's work
# or, seldom, if $V$ has risen. So a run tends to overshoot, and then sheds what it does not need.
# Below, $B$ and $V$ are shares of the clean traces' variance. A good rule should end in about the
# same place from either side.

# %%
for case in CASES:
    narrow, wide = steps[case, "adaptive"], steps[case, "adaptive_from_128"]
    runs = {"from 1 unit": narrow, "from 128 units": wide}
    report.figure(f"width_{case}", plots.plot_adaptation(f"Choosing the width: {case}", runs))
    decisions = [step.decision for step in narrow]
    report.say(
        f"Under {case}, the run from 1 unit grew {decisions.count('grow')} times, pruned "
        f"{decisions.count('prune')} times and ended with {narrow[-1].width}. The run from 128 "
        f"ended with {wide[-1].width}."
    )

# %% [markdown]
# ## The contest
#
# Every model restores the same corrupted test traces. PRD is the error in percent of the signal,
# and the output SNR is the same in dB; both change with the signal's offset, so compare them only
# within one table. The SNR improvement says how much better the output is than the input. The
# streaming rule that the paper starts from is DEVDAN.
#
# The paper answers with the network's output $z$, which is the *unshrunk* row. The other networks'
# rows move the input only as far towards $z$ as held-out traces justify, and less far where the
# correction is unusually large, as the lesson on the autoencoder explains.


# %%
def restore(case: str, clean: np.ndarray) -> dict[str, np.ndarray]:
    """Corrupt the traces once, and return what each denoiser makes of that."""
    corrupted = CASES[case](clean, rng)
    curve = {} if traces.curve is None else {"3gpp": traces.curve}
    outputs = {name: denoise(corrupted) for name, denoise in denoisers[case].items()}
    return {"input": corrupted} | curve | outputs


def contest(name: str, title: str, clean: np.ndarray) -> dict[tuple[str, str], float]:
    """Show a table, its bars and two example traces. Return the RMSE by case and model."""
    rows, examples = [], {}
    for case in CASES:
        restored = restore(case, clean)
        rows += score_rows(case, clean, restored, networks[case])
        shown = {"input": "corrupted", "3gpp": "3GPP curve", "adaptive": "restored"}
        examples[case] = {"true": clean} | {shown[k]: restored[k] for k in shown if k in restored}
    report.table(name, f"{title}: RMSE and SNR in dB, PRD in percent", rows)
    report.figure(f"{name}_errors", plots.plot_errors(title, rows))
    drawn = plots.plot_traces(title, traces.quantity, examples, rows=[0, len(clean) - 1])
    report.figure(f"{name}_traces", drawn)
    return {(row["case"], row["model"]): row["rmse"] for row in rows}


def against(error: float, other: float) -> str:
    return f"{abs(error / other - 1):.0%} {'below' if error < other else 'above'}"


errors = contest("denoising", "Held-out traces", traces.test)
for case in CASES:
    ours = errors[case, "adaptive"]
    best_width = min(FIXED_WIDTHS, key=lambda width: errors[case, f"fixed_{width}"])
    rivals = {
        "input": "the untouched input's",
        "3gpp": "the 3GPP curve's",
        "linear": "the linear denoiser's",
        f"fixed_{best_width}": f"that of the best fixed width ({best_width})",
    }
    *first, last = (
        f"{against(ours, errors[case, model])} {words}"
        for model, words in rivals.items()
        if (case, model) in errors
    )
    comparisons = f"{', '.join(first)} and {last}"
    report.say(f"Under {case}, the adaptive network's RMSE is {ours:.2f} dB: {comparisons}.")
if traces.curve is None:
    report.say("A table of traces does not give the link, so the 3GPP curve is left out.")
else:
    report.say(
        "The paper's network was 14% below the 3GPP curve under noise, and 25% under distortion."
    )

# %% [markdown]
# ## Routes that it has never seen
#
# In the simulation, test and training drives share their routes, so a network can do well by
# recognising the route. That is just what positioning needs, but it is not a model of radio. Here
# are the same models on drives that each follow a new route. (Where stretches of a real drive are
# held out, the table above is this test already.)

# %%
if traces.unseen is not None:
    errors = contest("unseen", "Routes never seen", traces.unseen)
    for case in CASES:
        ours, untouched = errors[case, "adaptive"], errors[case, "input"]
        best = min(denoisers[case], key=lambda model: errors[case, model])
        report.say(
            f"On new routes under {case}, the adaptive network's RMSE is {ours:.2f} dB, "
            f"{'worse' if ours > untouched else 'better'} than doing nothing ({untouched:.2f} dB). "
            f"Unshrunk, it is {errors[case, 'adaptive_unshrunk']:.2f} dB. The best model there is "
            f'"{best.replace("_", " ")}", with {errors[case, best]:.2f} dB.'
        )

# %% [markdown]
# ## The streaming rule, at the job that it was made for
#
# DEVDAN has no held-out traces. It compares each clean trace with the network's *expected* output,
# which is about the average trace so far, and grows when the running mean and deviation of that
# distance climb above their lowest values:
#
# $$\mu_B + \sigma_B \ge \mu_B^{min} + (1.3\,e^{-B} + 0.7)\,\sigma_B^{min}$$
#
# A network that is too narrow has a high bias, but not a rising one, so this rule has no reason to
# widen it. What it does notice is change. In this stream, always a simulated one, the buildings
# give way to open streets halfway through. Each batch is a test before it is learnt from.

# %%
from scratchml.studies.denoising.drift import changing_stream, follow

change = 400 if report.quick else 2000
stream = changing_stream(change, rng)
adaptive, one_unit = follow(stream, None, report.seed), follow(stream, 1, report.seed)
report.figure("drift", plots.plot_drift(adaptive, one_unit, change), simulated=True)

quarter = change // 2
drift = []
for start in range(0, len(stream), quarter):
    part = adaptive.steps[start : start + quarter]
    row = {
        "traces": f"{start + 1} to {start + quarter}",
        "line_of_sight": "yes" if start >= change else "no",
        "grown": sum(step.decision == "grow" for step in part),
        "pruned": sum(step.decision == "prune" for step in part),
        "width": part[-1].width,
        "rmse": adaptive.rmse_between(start, start + quarter),
        "rmse_one_unit": one_unit.rmse_between(start, start + quarter),
    }
    drift.append(row)
report.table("drift", "The streaming rule, quarter by quarter", drift, simulated=True)

alarms = [step.iteration - change for step in adaptive.steps[change:] if step.decision == "grow"]
noticed = f"first at trace {alarms[0]}" if alarms else "so it did not notice"
with_rule, without = (run.rmse_between(change, len(stream)) for run in (adaptive, one_unit))
report.say(
    f"After the change the rule raised the width by {len(alarms)}, {noticed}. From then on, its "
    f"RMSE is {with_rule:.2f} dB, against {without:.2f} dB for one unit throughout."
)

# %% [markdown]
# ## Traces of your own
#
# With `--predict FILE` the study also cleans that file's traces. They have no clean version to
# judge by, so it damages them further, and takes the model that does best then.

# %%
if own:
    length, chosen = traces.train.shape[1], {}
    for case, corruption in CASES.items():
        models = {name: denoise for name, denoise in denoisers[case].items() if name != "input"}
        name = own.best_of(models, corruption, length, rng)
        chosen[case] = models[name]
        report.say(f'Against {case}, the best model on your traces is "{name.replace("_", " ")}".')
    cleaned = own.cleaned(chosen, length)
    report.files["predictions.csv"] = answered_csv(own.table, cleaned, report.simulated)
    report.say(how_many_answered(own.table, cleaned, "reading"))

report.finish()
