from ctxspec.profile import Profile
from ctxspec.profiles.freshness import cases, checks, driver, model, plans

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.FreshnessDriver,
    fold=model.fold,
    checks=checks.check,
    simplify=plans.simplify,
)
