from unstuck.api.base import Routes
from unstuck.api.teaching import lessons, rulings

routes: Routes = rulings.routes | lessons.routes
