from unstuck.api.base import Routes
from unstuck.api.moderation import flags, log, members, posts, threads

routes: Routes = flags.routes | posts.routes | threads.routes | members.routes | log.routes
