from ctxspec.profiles.shared.profile import Profile
from ctxspec.profiles.view import cases, checks, drawing, driver, model, plans

PROFILE = Profile(
    generate=cases.generate,
    check_plan=plans.check_plan,
    driver=driver.ViewDriver,
    fold=model.fold,
    checks=checks.check,
    draw=drawing.draw,
    supporting_calls=("measure",),
    is_applicable=plans.is_applicable,
    restrict=plans.restrict,
)
