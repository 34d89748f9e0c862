"""`caesar rewrite` and `caesar probe`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caesar.cli import analysing, common
from caesar.cli import data_options as options

if TYPE_CHECKING:
    from caesar.analysis.behaviour.rewrites import Effect
    from caesar.analysis.structure import Analysis


def rewrite(
    data: Annotated[Path, typer.Argument(help="A file of questions, or a saved analysis.")],
    layout: options.Layout,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--rule",
            help='A built-in rule, such as lower-case-question, or "old -> new". Repeat it for '
            "more. [default: every built-in rule]",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Save the analysis with its rewrites, for the page.")
    ] = None,
    reader: analysing.ReaderOption = None,
    selector: common.SelectorOption = None,
    summary_length: common.SummaryLengthOption = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Rewrite every question that a rule fits, and count the answers that flip."""
    from caesar.analysis import rerunning, run
    from caesar.analysis.behaviour import rewrites, rules
    from caesar.analysis.structure import Analysis
    from caesar.cli.keeping import Keeper

    chosen = [rules.named(name) for name in names or rules.BUILT_IN]
    source = analysing.readable(analysing.load(data, layout))
    keeper = Keeper(out, None if isinstance(source, Analysis) else data)
    model = analysing.reader_for(source, reader, device, vectors)
    if (
        isinstance(source, Analysis)
        and rerunning.has_changed(source.setup, model)
        and len(source.outcomes) == len(source.data.records)
        and (selector, summary_length) == (None, None)
    ):
        name, steps = rerunning.beside(source, source.systems[0], model, keeper.earlier)
        common.tell([rerunning.kept_beside(source.systems[0], name)])
        analysis = keeper.watch(steps)
    else:
        analysing.tell_if_changed(source, model)
        entrant = run.Entrant(model, "", None, selector, summary_length)
        analysis = keeper.watch(run.instead(source, entrant, keeper.earlier))
        name = analysis.systems[0].name
    for rule in chosen:
        if not keeper.is_stopped:
            steps = rewrites.in_analysis(analysis, name, model, rule)
            analysis = keeper.watch(steps, rule.name[:40], partial(_rewritten, name))
    results = keeper.finish(analysis, analysing.reader_finder([model], device)).showing(name)
    kept = {each.title: each for each in results.rewrites}
    done = [kept[rule.name] for rule in chosen if rule.name in kept]
    common.tell(results.notices)
    effects = [rewrites.effect(results, each) for each in done]
    if as_json:
        common.print_json([effect.to_dict() for effect in effects])
    else:
        print(results.provenance)
        _print_effects(effects)
    analysing.exit_if_stopped(keeper)


def _rewritten(name: str, analysis: "Analysis") -> int:
    return len(analysis.system(name).rewrites[-1].rereads)


def _print_effects(effects: "list[Effect]") -> None:
    width = max([len("Rule"), *(len(effect.rule) for effect in effects)])
    print(f"{'Rule':<{width}}  Changed  Flipped  F1 before  F1 after  Change in F1")
    for e in effects:
        before, after = (f"{f1.value:.2f}" if f1 else "-" for f1 in (e.f1_before, e.f1_after))
        counts = f"{e.changed:>9,}{e.flipped:>9,}"
        print(f"{e.rule:<{width}}{counts}{before:>11}{after:>10}  {analysing.figure(e.f1_change)}")


def probe(
    reader: common.ReaderOption = common.DEFAULT_READER,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Test nine capabilities, such as negation and pronouns, with short made-up cases."""
    from caesar.analysis.behaviour import probes
    from caesar.reader.reader import Reader

    found = probes.probe(Reader.load(reader, device, vectors=vectors))
    if as_json:
        common.print_json([each.to_dict() for each in found])
        return
    print(f"{'Capability':<18} Failed    For example")
    for each in found:
        example = "".join(
            f"{case.passage} {case.question} → {answer or '(declined)'}"
            for case, answer in each.failures[:1]
        )
        print(f"{each.name:<18} {len(each.failures):>2} of {each.cases}  {example}".rstrip())
