"""The words of the report, a function for each section, with the answer first."""

import json
import shlex
from importlib import resources
from pathlib import Path

from bioopt import _options, plot
from bioopt._report_checks import checks, reads
from bioopt._report_html import Markup, counted, figure, folded, join, section, table, tag
from bioopt.plot._result import Call, Result, result_of
from bioopt.plot._samples import MOST_FEATURES, shows_each_sample

#: Were a name ever to escape, the browser would still run nothing and fetch nothing.
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
#: The means of more classes do not fit across the page.
MOST_MEAN_COLUMNS = 4
#: Listed for one k-mer of the signature.
MOST_REDUNDANT = 100

STOP_REASONS = {
    "complete": "it had tried every possible signature",
    "budget": "it had used its budget",
    "time_limit": "it reached its time limit",
    "target": "it reached its target",
    "converged": "its best signatures had stopped changing",
    "cancelled": "it was interrupted",
}

_MODELS = {"svm": "a linear SVM", "forest": "a random forest", "network": "a small neural network"}


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _subject(result: Result) -> str:
    classes = result.classes
    return " and ".join(classes) if len(classes) == 2 else f"{len(classes)} classes"


def _method(result: Result) -> str:
    test = result.details["test"]
    if test["method"] == "cross_validation":
        return (
            f"The whole selection was repeated {test['folds']} times, each time without some of "
            "the samples, which were then classified. Each repeat finds its own signature, so the "
            "figure describes the procedure that gave the one below."
        )
    chosen = "that you named" if test["method"] == "named_test_set" else "drawn at random"
    return f"The test set is {counted(test['labelled'], 'sample')} {chosen}."


def _verdict(result: Result) -> Markup:
    signature = f"a signature of {counted(len(result.signature), result.noun)}"
    test = result.estimate
    if test is None:
        verdict = f"The search found {signature}, but its accuracy was not estimated."
        advice = "No samples were held out. Test it on new samples before you rely on it."
        return tag("div", tag("p", verdict, class_="verdict"), tag("p", advice), class_="answer")
    low, high = test["interval"]
    # If the test set lacks classes, always calling the same one can beat chance.
    works = low > 1 / len({call.truth for call in result.held_out})
    verdict = (
        f"In these samples, {signature} tells the classes apart better than chance."
        if works
        else f"These samples do not show that {signature} tells the classes apart."
    )
    suspects = [name for name, found in result.confounders.items() if found.predicts_class]
    if works and suspects:
        verdict += f" But so does {' alone, and '.join(suspects).replace('_', ' ')} alone."
    accuracy = tag("strong", f"{test['balanced_accuracy']:.1%}")
    figures = (
        f" balanced accuracy on samples that the selection never saw. The 95% interval is "
        f"{low:.1%} to {high:.1%}; guessing would give {result.chance:.0%}."
    )
    return tag(
        "div",
        tag("p", verdict, class_="verdict"),
        tag("p", accuracy, figures),
        class_="answer works" if works and not suspects else "answer",
    )


def _caveat(result: Result) -> str:
    patients = (
        "Each group was kept together."
        if result.details["groups"]
        else "It holds for independent samples: if one patient gave several, it is too high."
    )
    if "batches" in result.details:
        return patients
    return f"{patients} No batches were named, and any that follow the classes inflate it."


def _answer(result: Result) -> Markup:
    sizes = zip(result.classes, result.members(), strict=True)
    study = ", ".join(f"{name} ({mask.sum()})" for name, mask in sizes)
    parts = [
        tag("p", tag("b", "Warning: "), w, class_="warning") for w in result.details["warnings"]
    ]
    parts.append(tag("p", f"The study has {counted(len(result.labels), 'sample')}: {study}."))
    if result.estimate:
        meaning = (
            "Balanced accuracy is the share of each class called right, averaged over classes."
        )
        parts.append(tag("p", f"{meaning} {_method(result)} {_caveat(result)}"))
    return join(_verdict(result), *parts)


def _signature_table(result: Result) -> Markup:
    classes = result.classes
    shown = classes if len(classes) <= MOST_MEAN_COLUMNS else []
    rows = []
    for j, means in enumerate(result.class_means(result.abundances)):
        extremes = [classes[means.argmax()], *([] if shown else [classes[means.argmin()]])]
        numbers = map(_number, means[: len(shown)])
        rows.append([str(j + 1), tag("code", result.signature[j]), *extremes, *numbers])
    columns = [f"Mean in {name}" for name in shown] or ["Lowest in"]
    if result.importances is not None:
        columns.append("Importance")
        for row, importance in zip(rows, result.importances, strict=True):
            row.append(f"{importance:.0%}")
    return table(["", result.noun.capitalize(), "Highest in", *columns], rows)


def _stand_ins(result: Result) -> list[Markup]:
    contigs, redundant = result.details["contigs"], result.details["redundant"]
    numbers = {contig: number for number, contig in enumerate(dict.fromkeys(contigs), 1)}
    rows = []
    for j, (contig, others) in enumerate(zip(contigs, redundant, strict=True)):
        listed = tag("code", " ".join(others[:MOST_REDUNDANT]))
        more = " and more, in redundant.tsv" if len(others) > MOST_REDUNDANT else ""
        cell = folded(counted(len(others), "other k-mer"), listed, more) if others else "itself"
        place = f"contig_{numbers[contig]}, {len(contig):,} bases"
        rows.append([f"kmer_{j + 1}", tag("code", result.signature[j]), place, cell])
    meaning = (
        f"The signature lies in {counted(len(numbers), 'contig')}. K-mers of one contig are one "
        "marker. Each also stands for those that were left out of the search because they say the "
        "same as it does."
    )
    header = ["", "K-mer", "Lies in", "Stands for"]
    return [tag("h3", "What each k-mer stands for"), tag("p", meaning), table(header, rows)]


def _blast_block(result: Result) -> list[Markup]:
    advice = (
        "To learn where they come from, paste this into nucleotide BLAST (blastn). A sequence may "
        "match either strand, and several may be pieces of one transcript or genome."
    )
    contigs = result.details.get("contigs", [])
    headers: dict[str, str] = {}
    for j, sequence in enumerate(contigs or result.signature, 1):
        headers.setdefault(sequence, f"contig_{len(headers) + 1}" if contigs else "")
        headers[sequence] += f" kmer_{j}"
    if contigs:
        advice += " Each contig is a k-mer, extended by the overlapping ones that vary with it."
    fasta = "".join(f">{header.lstrip()}\n{sequence}\n" for sequence, header in headers.items())
    return [tag("h3", "For BLAST"), tag("p", advice), tag("pre", fasta, class_="fasta")]


def _signature(result: Result) -> Markup:
    introduction = (
        f"Chosen from {counted(result.details['candidates'], 'candidate')}. Classes are compared "
        f"by their mean {result.unit}. Other {result.noun}s may do as well: alternatives.tsv lists "
        "other good signatures."
    )
    if result.importances is not None:
        introduction += (
            f" Importance is the share of the {result.classifier}'s work that each one does."
        )
    parts = [tag("p", introduction), _signature_table(result)]
    if "contigs" in result.details:
        parts += _stand_ins(result)
    if result.noun == "k-mer":
        parts += _blast_block(result)
    return section("The signature", *parts)


def _sample_figures(result: Result) -> Markup:
    noun = result.noun
    counts = (
        f"Each dot is a sample, and each black bar is a class's median. A {noun} is useful alone "
        "where the classes' dots overlap little; some help only together with others."
        if shows_each_sample(result)
        else f"Red marks a class in which a {noun} is above its mean over all samples, and blue "
        "one in which it is below."
    )
    if len(result.signature) > MOST_FEATURES:
        counts += f" Only the first {MOST_FEATURES} are shown."
    tsne = (
        "Each point is a sample, and samples with similar signatures lie close together. The axes, "
        "and the distances between clusters, mean nothing. This picture flatters: the "
        f"{noun}s were selected to separate these very samples, so even noise can look well "
        "separated. Use it to spot outliers and subgroups, not as evidence."
    )
    return join(
        figure(lambda: plot.counts_by_class(result), f"Each {noun} in each class", counts),
        figure(lambda: plot.tsne(result), "A map of the samples (t-SNE)", tsne),
    )


def _calls_table(calls: list[Call]) -> Markup:
    rows = (
        [
            c.sample,
            c.truth or "",
            c.called,
            tag("b", "wrong") if c.wrong else "right",
            ", ".join(c.unusual),
        ]
        for c in calls
    )
    return table(["Sample", "True class", "Called", "Outcome", "Unusual in"], rows)


def _held_out(result: Result) -> Markup:
    calls = result.held_out
    if not calls:
        return join()
    right = sum(not call.wrong for call in calls)
    summary = f"{right:,} of {counted(len(calls), 'held-out sample')} were called right."
    caption = (
        "Each row is a true class, and each column is what its samples were called. Right calls "
        "lie on the diagonal. The darker a cell, the greater its share of the row."
    )
    parts = [
        tag("p", summary),
        figure(lambda: plot.confusion_matrix(result), "Which classes are confused", caption),
    ]
    if doubtful := [call for call in calls if call.wrong or call.unusual]:
        advice = (
            "These were called wrong, or are unlike the training samples in their values, content "
            "or depth. Check their labels and quality, but do not drop them to raise the accuracy."
        )
        heading = tag("summary", f"{counted(len(doubtful), 'sample')} to look at")
        unfolded = {"open": ""} if len(doubtful) <= 20 else {}
        parts.append(tag("details", heading, tag("p", advice), _calls_table(doubtful), **unfolded))
    parts.append(folded("Every held-out sample", _calls_table(calls)))
    return section("The held-out samples", *parts)


def _search(result: Result) -> Markup:
    reason = result.details["stop_reason"]
    summary = (
        f"A genetic algorithm bred signatures for {counted(len(result.winners), 'generation')}, "
        f"and stopped because {STOP_REASONS.get(reason, reason)}."
    )
    accuracy = (
        "The blue line is the inner accuracy of each generation's best signature, measured on the "
        "samples that guide the search. It is high even on pure noise, so do not quote it."
    )
    if result.estimate:
        accuracy += " Quote the dashed line. Where it lies far lower, the search has fitted noise."
    winners = (
        f"A row is filled where its {result.noun} was in a generation's best signature. Long bars "
        "are ones that the search kept, and short ones were soon replaced, often by an equivalent. "
        "Under the signature are the commonest others."
    )
    return section(
        "The search",
        tag("p", summary),
        figure(lambda: plot.accuracy_by_generation(result), "Accuracy by generation", accuracy),
        figure(lambda: plot.winners(result), f"The winners' {result.noun}s over time", winners),
    )


def _predicting(result: Result, folder: Path) -> Markup:
    # The page gets passed on, so it names the folder and not the path to it.
    model = shlex.quote(f"./{folder.resolve().name}/model.json")
    if result.takes_reads:
        given = "new_samples.tsv"
        advice = "List the new samples and their read files in a sample sheet; they need no class."
    else:
        given = "--matrix new_table.tsv"
        advice = (
            "Make a table like the one used here, with features in rows and samples in columns."
        )
    outcome = (
        "Each sample gets the class with the highest score. Scores are not probabilities. The "
        "model always picks one of its classes, so distrust a sample that is flagged as unusual."
    )
    return section(
        "Classifying new samples",
        tag("p", f"{advice} Then run this in the folder that holds the result folder:"),
        tag("pre", f"bioopt predict {model} {given} -o classes.tsv"),
        tag("p", outcome),
    )


def _settings(result: Result) -> Markup:
    details = result.details
    meanings = {option.name: option.help for option in _options.table("gecko")}
    rows = (
        [
            tag("code", name),
            json.dumps(value, ensure_ascii=False).strip('"'),
            meanings.get(name, ""),
        ]
        for name, value in details["options"].items()
        if value is not None
    )
    model = _MODELS[result.classifier]
    floor = f" Counts up to {result.noise_floor:g} were taken as 0." if result.noise_floor else ""
    summary = (
        f"Made by bioopt {details['version']} with seed {details['seed']}. The model, {model}, "
        f"was trained on {counted(details['training_samples'], 'sample')}, with values of the kind "
        f"“{details['values']}”.{floor} The method follows GECKO (Thomas et al. 2019)."
    )
    options = table(["Option", "Value", "Meaning"], rows)
    return section("Settings", tag("p", summary), folded("Every option", options))


def page(folder: Path) -> str:
    """The whole report of a result folder."""
    result = result_of(folder)
    title = f"A signature for {_subject(result)}"
    style = resources.files("bioopt").joinpath("report.css").read_text("utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(style)),
    )
    body = tag(
        "main",
        tag("h1", title),
        _answer(result),
        _signature(result),
        checks(result),
        section("The signature in the samples", _sample_figures(result)),
        _held_out(result),
        reads(result),
        _search(result),
        _predicting(result, folder),
        _settings(result),
    )
    return f"<!DOCTYPE html>\n{tag('html', head, tag('body', body), lang='en')}\n"
