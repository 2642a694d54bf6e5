from unstuck.api.base import Routes
from unstuck.api.moderation import flags, log, members, posts

routes: Routes = flags.routes | log.routes | members.routes | posts.routes
