from ctxspec.profiles.shared.profile import Profile
from ctxspec.profiles.workspace import cases, checks, driver, model, plans

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.WorkspaceDriver,
    fold=model.fold,
    checks=checks.check,
    supporting_calls=("measure",),
    restrict=plans.restrict,
)
