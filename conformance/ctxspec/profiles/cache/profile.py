from ctxspec.profiles.cache import cases, checks, driver, model, plans
from ctxspec.profiles.shared.profile import Profile

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.CacheDriver,
    fold=model.fold,
    checks=checks.check,
    is_applicable=plans.is_applicable,
)
