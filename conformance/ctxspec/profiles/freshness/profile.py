from ctxspec.profiles.freshness import cases, checks, driver, model, plans
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.FreshnessDriver,
    fold=model.fold,
    checks=checks.check,
    simplify=plans.simplify,
    restrict=plans.restrict,
)
