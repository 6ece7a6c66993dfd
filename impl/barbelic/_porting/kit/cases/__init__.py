"""The vectors, a function for each file. A vector's name is `function/case`."""

from barbelic._porting.kit.cases import commands, content, extra, ids, legacy, limits, text, time

GROUPS = (
    commands.lines,
    commands.commands,
    commands.deps,
    ids.ids,
    ids.revisions,
    time.time,
    content.content,
    content.numbers,
    extra.extra,
    text.text,
    text.surrogates,
    limits.limits,
    legacy.legacy,
)
