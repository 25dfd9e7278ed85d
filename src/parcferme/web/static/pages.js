// Highlighting, live progress and dropping a file. Everything else works without this script.

const all = (selector) => [...document.querySelectorAll(selector)];

function showEvidence(stepper) {
  let chosen = null;
  let place = 0;

  function clear() {
    for (const each of all(".lit")) each.classList.remove("lit");
    chosen?.removeAttribute("aria-current");
    stepper.hidden = true;
    chosen = null;
  }

  function show(choice, index) {
    clear();
    chosen = choice;
    const key = choice.dataset.shows;
    const segments = all(`[data-within~="${key}"]`);
    const opening = all(`[data-opens~="${key}"]`);
    const places = opening.length ? opening : segments.slice(0, 1);
    place = (index + places.length) % places.length;
    for (const each of segments) each.classList.add("lit");
    choice.setAttribute("aria-current", "true");
    stepper.hidden = false;
    stepper.querySelector("output").textContent = `${place + 1} of ${places.length} · ${choice.dataset.name}`;
    for (const button of all("[data-step]")) button.hidden = places.length < 2;
    const elsewhere = stepper.querySelector("[data-elsewhere]");
    elsewhere.hidden = !choice.dataset.more;
    elsewhere.href = choice.dataset.more ?? "";
    places[place]?.scrollIntoView({ block: "center" });
  }

  function goBack() {
    const from = chosen;
    clear();
    from?.focus({ preventScroll: true });
    from?.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("click", (event) => {
    const choice = event.target.closest("[data-shows]");
    const step = event.target.closest("[data-step]");
    if (choice) {
      event.preventDefault();
      show(choice, choice === chosen ? place + 1 : 0);
    } else if (step) show(chosen, place + Number(step.dataset.step));
    else if (event.target.closest("[data-back]")) goBack();
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && goBack());
  for (const each of all('[data-within~="search"]')) each.classList.add("lit");
}

async function followProgress(region) {
  const trouble = document.querySelector("#trouble");
  while (region.hasAttribute("data-running")) {
    await new Promise((resume) => setTimeout(resume, 700));
    const reply = await fetch(location.href).catch(() => null);
    trouble.hidden = reply !== null;
    if (!reply) continue;
    const next = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#progress");
    if (!next) return location.replace(reply.url);
    if (next.innerHTML !== region.innerHTML) {
      const focused = document.activeElement.getAttribute("href");
      region.replaceChildren(...next.childNodes);
      if (focused) region.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
    }
    region.toggleAttribute("data-running", next.hasAttribute("data-running"));
    document.querySelector("#spoken").textContent = region.querySelector("h1").textContent;
  }
}

function acceptDrops(form) {
  const file = form.elements.file;
  const most = Number(file.dataset.mostBytes);

  function checkSize() {
    const tooLarge = file.files[0]?.size > most;
    file.setCustomValidity(tooLarge ? `The limit is ${most.toLocaleString("en")} bytes. Give this file to parcferme run.` : "");
    file.reportValidity();
  }

  file.addEventListener("change", checkSize);
  form.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("over");
  });
  form.addEventListener("dragleave", () => form.classList.remove("over"));
  form.addEventListener("drop", (event) => {
    form.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    file.files = event.dataTransfer.files;
    checkSize();
  });
}

all(".stepper").forEach(showEvidence);
all("#progress").forEach(followProgress);
all("form.add").forEach(acceptDrops);
