from ctxspec.profile import Profile
from ctxspec.profiles.reasons import cases, checks, driver, model, plans

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.ReasonsDriver,
    fold=model.fold,
    checks=checks.check,
    suits=plans.suits,
    simplify=plans.simplify,
)
