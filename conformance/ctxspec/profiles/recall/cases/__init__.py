"""The generator of `recall` cases."""

from collections.abc import Callable
from functools import partial

from ctxspec.model.plan import Plan
from ctxspec.model.rng import Rng
from ctxspec.profiles.recall.cases import blocks, orders, ranking, search
from ctxspec.profiles.recall.cases.builder import (
    ODD_SPACED_SCRIPTS,
    ODD_UNSPACED_SCRIPTS,
    SPACED_SCRIPTS,
    UNSPACED_SCRIPTS,
    Options,
)
from ctxspec.profiles.recall.cases.keys import PARTS
from ctxspec.profiles.recall.texts import GENERIC_MESSAGES, HOMES
from ctxspec.profiles.shared.generating.builder import interleaved
from ctxspec.profiles.shared.generating.covering import mixes

_SHORT_PLAN = 16  # steps


def generate(rng: Rng, new_process: bool) -> Plan:
    theme = rng.in_turn(_THEMES)
    builder = _Builder(rng)
    if theme not in (*_FROM_EMPTY, _Builder.small_store):
        if rng.chance(10):
            builder.add("ask", words=builder.new_words())  # The store is still empty.
        builder.add("note", words=[], count=8)
    theme(builder)
    if len(builder.plan) < _SHORT_PLAN:
        rng.pick(_EXTRAS)(builder)
    if new_process:
        words = builder.new_words()
        builder.add("note", words=words)
        builder.add_restart(new_process=True, moved=True)
        builder.add("ask", words=words)
    return builder.plan


class _Builder(
    search.SearchBuilder, ranking.RankingBuilder, blocks.BlockBuilder, orders.OrderBuilder
):
    pass


_Theme = Callable[[_Builder], None]


def _all_of(*themes: _Theme) -> _Theme:
    def add_all(builder: _Builder) -> None:
        for theme in themes:
            theme(builder)

    return add_all


def _each_mix(method: Callable[..., None], options: Options, cases: int) -> list[_Theme]:
    """Themes in which any two values of the method's options meet."""
    calls = [partial(method, **mix) for mix in mixes(options)]
    return [_all_of(*calls[part::cases]) for part in range(cases)]


def _any_mix(method: Callable[..., None], options: Options) -> _Theme:
    return lambda builder: method(
        builder, **{name: builder.rng.pick(values) for name, values in options.items()}
    )


_SCRIPTS = [
    name for name in (*UNSPACED_SCRIPTS, *SPACED_SCRIPTS) if name not in search.FINDS["script"]
]
_SEARCH: list[_Theme] = [
    _all_of(_Builder.frames, _Builder.mixed_scripts),
    *_each_mix(_Builder.find, search.FINDS, 2),
    _Builder.same_consonants,
    _all_of(
        partial(_Builder.generic, count=len(GENERIC_MESSAGES)),
        _Builder.only_generic,
        _Builder.awkward_facts,
    ),
    *(partial(_Builder.scripts, scripts=_SCRIPTS[part::2]) for part in range(2)),
]
_RANKING: list[_Theme] = [
    *_each_mix(_Builder.contest, ranking.CONTESTS, 2),
    *_each_mix(_Builder.rare, ranking.RARITIES, 2),
    _all_of(
        _Builder.all_kinds,
        *(
            partial(_Builder.staleness_changes, again=again, project=project)
            for again in (False, True)
            for project in ("shop", None)
        ),
    ),
    _all_of(
        *(partial(_Builder.rarity_changes, by=by) for by in ("adding", "forgetting", "replacing")),
        _Builder.rarity_stays,
    ),
    *_each_mix(_Builder.crowd, ranking.CROWDS, 2),
    partial(_Builder.crowd, kind={}, sizes=(3, 4), place="between", each=66),
    partial(_Builder.outnumbered, project=None),
    partial(_Builder.outnumbered, stale=True),
    _Builder.among_many,
]
_BLOCKS: list[_Theme] = [
    _Builder.too_many,
    *_each_mix(_Builder.full_block, blocks.FULL_BLOCKS, 1),
    partial(_Builder.homes, count=len(HOMES)),
    *_each_mix(_Builder.break_out, blocks.FORGED_ENDS, 1),
    *_each_mix(_Builder.too_long, blocks.LONG_FACTS, 2),
    _Builder.several_homes,
    _Builder.break_out_among_others,
]
_FROM_EMPTY: list[_Theme] = [
    *(
        partial(_Builder.one_fact, actions=actions, project=None if part % 2 else "shop")
        for part, actions in enumerate(orders.ONE_FACT)
    ),
    *(partial(_Builder.one_user, actions=actions) for actions in orders.ONE_USER),
    *(partial(_Builder.two_scopes, actions=actions) for actions in orders.TWO_SCOPES),
]
_DELETIONS: list[_Theme] = [
    *(partial(_Builder.forget_user, part=part) for part in range(2)),
    *(
        _all_of(
            *(
                partial(_Builder.delete_beside, project=project, same_text=same_text)
                for project in ("shop", None)
            )
        )
        for same_text in (False, True)
    ),
    _all_of(*(partial(_Builder.pattern, name=name) for name in ("undo", "idle_restarts"))),
    _Builder.many_changes,
    *(partial(_Builder.longer_names, field=field) for field in ("id", "user")),
    *(partial(_Builder.forget_near_users, part=part) for part in range(PARTS)),
]
_NAMES: list[_Theme] = [
    _Builder.special_projects,
    _Builder.joined_names,
    *(partial(_Builder.near_users, part=part) for part in range(2 * PARTS)),
    *(
        partial(_Builder.near_names, field=field, part=part)
        for field in ("project", "id")
        for part in range(PARTS)
    ),
    _Builder.long_names,
]
_CORNERS: list[_Theme] = [
    _Builder.small_store,
    _all_of(_Builder.terse_requests, _Builder.many_words, _Builder.two_topics),
    partial(_Builder.scripts, scripts=[*ODD_SPACED_SCRIPTS]),
    partial(_Builder.scripts, scripts=[*ODD_UNSPACED_SCRIPTS]),
    _all_of(_Builder.rare_in_other_forms, _Builder.bare_homes, _Builder.ids_like_paths),
    _Builder.projects_like_paths,
]
_THEMES = [*interleaved(_NAMES, _DELETIONS, _SEARCH, _RANKING, _BLOCKS, _FROM_EMPTY), *_CORNERS]
_EXTRAS: list[_Theme] = [
    _any_mix(_Builder.contest, ranking.CONTESTS),
    _any_mix(_Builder.rare, ranking.RARITIES),
    _any_mix(_Builder.too_long, blocks.LONG_FACTS),
    _any_mix(_Builder.full_block, blocks.FULL_BLOCKS),
    _any_mix(_Builder.break_out, blocks.FORGED_ENDS),
    _Builder.generic,
    _Builder.homes,
    _Builder.delete,
]
