"""Joins the parts of `agent`."""

from ctxspec.profiles.agent import cases, drawing, model, plans
from ctxspec.profiles.agent.checks import check
from ctxspec.profiles.agent.driver import AgentDriver
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=AgentDriver,
    fold=model.Model,
    checks=check,
    draw=drawing.draw,
    restrict=plans.restrict,
    shrink_cost=plans.shrink_cost,
    shortcuts=plans.shortcuts,
    plot=drawing.plot,
    metrics=model.metrics,
)
