// In a long thread, a link to a post may arrive on another page than the post's.

function follow() {
  const signpost = document.querySelector(`.elsewhere > [id="${CSS.escape(location.hash.slice(1))}"]`);
  if (signpost) location.replace(signpost.href);
}

follow();
addEventListener("hashchange", follow);
