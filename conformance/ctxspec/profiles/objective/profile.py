from ctxspec.profiles.objective import cases, checks, driver, model, plans
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.ObjectiveDriver,
    fold=model.fold,
    checks=checks.check,
)
