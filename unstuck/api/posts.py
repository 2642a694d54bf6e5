from unstuck.api.base import Routes

routes: Routes = {}
