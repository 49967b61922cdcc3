"""The checks of `view`, one for each rule."""

from ctxspec.profiles.view.checks import areas, contents, queries, ranking

check = {**contents.check, **areas.check, **queries.check, **ranking.check}
