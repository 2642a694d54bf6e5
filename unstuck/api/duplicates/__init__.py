from unstuck.api.base import Routes
from unstuck.api.duplicates import decisions, groups, queue

routes: Routes = queue.routes | groups.routes | decisions.routes
