"""Runs the selected cases in batches. Each case's `runtest` then only compares its output."""

import gc
import os
import pickle
import re
import shutil
import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, chdir, closing
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from pytest_mypy_plugins import item as stock
from pytest_mypy_plugins.item import YamlTestItem
from pytest_mypy_plugins.utils import TypecheckAssertionError

from barbelic._checker import locked
from barbelic._checker.batch import FOLDER, Output, Program, run_programs
from barbelic._cli.pytest_batch.collection import speed_up
from barbelic._cli.pytest_batch.planning import CasePlan, plan_cases
from barbelic._cli.pytest_batch.summary import HOW_IT_RAN, HowItRan, Summary, difference

_SHARED_FOLDER = "mypy_batch_folder"
_HOW = pytest.StashKey[HowItRan]()
_MESSAGE = re.compile(r".*: (error|note|warning): .*")


def register(config: pytest.Config) -> None:
    config.pluginmanager.register(Batch(config), "mypy-batch")
    config.pluginmanager.register(Summary(config.option.mypy_batch_verify), "mypy-batch-summary")


class Batch:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)
        self._plans: dict[pytest.Item, CasePlan | str] = {}
        self._outputs: dict[Program, Output] = {}
        self._arrivals: Iterator[tuple[Program, Output]] = iter(())
        self._folders: dict[str | None, Path] = {}
        if not config.option.mypy_batch_verify:
            speed_up(self._cleanup.enter_context(pytest.MonkeyPatch.context()))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Gives each pytest-xdist worker the folder that they share."""
        node.workerinput[_SHARED_FOLDER] = str(self._folder_in(None))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        if not isinstance(item, YamlTestItem):
            return (yield)
        if not self._plans:  # only now, when the selection is final and conftest has had its say
            self._start([each for each in item.session.items if isinstance(each, YamlTestItem)])
        plan = self._plans.get(item, "it was not among the selected cases")
        found = plan if isinstance(plan, str) else self._output_of(item, plan)
        item.stash[_HOW] = how = HowItRan(stock_reason=found if isinstance(found, str) else "")
        with pytest.MonkeyPatch.context() as patch:
            if isinstance(plan, CasePlan) and isinstance(found, Output):
                verify, compare = (
                    partial(_verify, item, found, how),
                    partial(self._compare, plan, found),
                )
                is_verifying = self._config.option.mypy_batch_verify
                patch.setitem(vars(item), "runtest", verify if is_verifying else compare)
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        if call.excinfo and _HOW in item.stash and call.excinfo.type is TypecheckAssertionError:
            # The stock report parses the source of every frame, and shows only the last.
            call.excinfo.traceback = call.excinfo.traceback[-1:]
        report = yield
        if report.when == "call" and _HOW in item.stash:
            setattr(report, HOW_IT_RAN, item.stash[_HOW])  # which pytest-xdist carries along
        return report

    def _start(self, items: list[YamlTestItem]) -> None:
        self._plans = dict(zip(items, plan_cases(items), strict=True))
        gc.freeze()  # or each full collection would walk all of mypy and every case
        plans = (each for each in self._plans.values() if isinstance(each, CasePlan))
        programs = list(dict.fromkeys(plan.program for plan in plans))
        shared = getattr(self._config, "workerinput", {}).get(_SHARED_FOLDER)
        if not (shared and os.path.isdir(shared)):
            self._arrivals = self._cleanup.enter_context(closing(self._run(programs)))
            return
        # A pytest-xdist worker is not told which cases it will get. The first one to come here
        # checks them all, on every processor, and leaves the outputs for the others.
        with locked(Path(shared)) as folder:
            file = folder / "outputs"
            self._outputs = pickle.loads(file.read_bytes()) if file.exists() else {}
            if missing := [each for each in programs if each not in self._outputs]:
                self._outputs.update(self._run(missing))
                file.write_bytes(pickle.dumps(self._outputs))

    def _run(self, programs: list[Program]) -> Generator[tuple[Program, Output], None, None]:
        option = self._config.option
        remember = not (option.mypy_batch_verify or getattr(option, "cacheclear", False))
        with closing(run_programs(programs, remember=remember)) as outputs:
            yield from ((programs[index], output) for index, output in outputs)

    def _output_of(self, item: YamlTestItem, plan: CasePlan) -> Output | str:
        """Waits for the case's output. Returns a reason instead if it must run the stock way."""
        if not plan.is_current(item):
            return "it was changed after the batch had started"
        while plan.program not in self._outputs:
            if not (arrival := next(self._arrivals, None)):
                return "the batch was interrupted"
            self._outputs.update([arrival])
        output = self._outputs[plan.program]
        if plan.prepared.same_process and not output.doubt and not _is_only_messages(output):
            return "with --mypy-same-process, a blocking error or a warning is reported differently"
        return output.doubt or output

    def _compare(self, plan: CasePlan, output: Output) -> None:
        case, folder = plan.prepared, self._folder_in(plan.program.settings.base)
        checker = stock.OutputChecker(
            expect_fail=case.expect_fail,
            execution_path=folder,
            expected_output=case.expected_output,
        )
        texts = (text.replace(FOLDER, str(folder)) for text in (output.stdout, output.stderr))
        with chdir(folder):
            checker.check(output.status, *texts)

    def _folder_in(self, base: str | None) -> Path:
        """Makes a folder in the testing base, from which the stock comparison counts its paths."""
        if base not in self._folders:
            self._folders[base] = Path(tempfile.mkdtemp(prefix="pytest-mypy-", dir=base))
            self._cleanup.callback(shutil.rmtree, self._folders[base], ignore_errors=True)
        return self._folders[base]


def _verify(item: YamlTestItem, batched: Output, how: HowItRan) -> None:
    """Runs the case the stock way, which gives its verdict, and compares what mypy printed."""
    execute = stock.MypyExecutor.execute

    def compared(executor: stock.MypyExecutor, words: list[str]) -> tuple[int, tuple[str, str]]:
        how["difference"] = "the stock runner raised an exception, and the batch did not"
        status, texts = execute(executor, words)
        alone = Output(status, *(text.replace(os.getcwd(), FOLDER) for text in texts))
        how["difference"] = difference(alone, batched)
        return status, texts

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stock.MypyExecutor, "execute", compared)
        YamlTestItem.runtest(item)


def _is_only_messages(output: Output) -> bool:
    is_calm = output.status != 2 and not output.stderr
    return is_calm and all(map(_MESSAGE.fullmatch, output.stdout.splitlines()))
