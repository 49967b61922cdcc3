from ctxspec.profiles.recall import cases, checks, driver, model, plans
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.RecallDriver,
    fold=model.fold,
    checks=checks.check,
    restrict=plans.restrict,
)
