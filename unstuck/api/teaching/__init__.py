from unstuck.api.base import Routes
from unstuck.api.teaching import causes, lessons

routes: Routes = causes.routes | lessons.routes
