from unstuck.api.base import Routes
from unstuck.api.tags import directory, retagging, upkeep

routes: Routes = directory.routes | retagging.routes | upkeep.routes
