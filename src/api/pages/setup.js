"use strict";

const form = document.querySelector("form");
const outcome = document.querySelector("[role=status]");

async function setPassword() {
  const { password, again } = form.elements;
  if (password.value !== again.value) return "The two passwords differ.";
  const reply = await fetch("/api/v1/setup", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    // A browser sends the fragment to no server, so no proxy's log holds it.
    body: JSON.stringify({ secret: location.hash.slice(1), password: password.value }),
  });
  if (!reply.ok) {
    const problem = await reply.json();
    return `Refused: ${problem.detail}; ${problem.fix}.`;
  }
  form.hidden = true;
  history.replaceState(null, "", location.pathname);
  return "The password is set, and you are logged in.";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  outcome.textContent = await setPassword().catch(() => "The server did not answer.");
});
