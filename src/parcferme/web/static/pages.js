// Highlighting, live progress and dropping files. Everything else works without this script.

const all = (selector) => [...document.querySelectorAll(selector)];
const pageIn = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

function showEvidence(stepper) {
  let chosen = null;
  let place = 0;

  function clear() {
    for (const each of all(".lit")) each.classList.remove("lit");
    chosen?.removeAttribute("aria-current");
    stepper.hidden = true;
    chosen = null;
  }

  function offer(link, href) {
    Object.assign(link, { hidden: !href, href: href ?? "" });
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
    offer(stepper.querySelector("[data-elsewhere]"), choice.dataset.more);
    offer(stepper.querySelector("[data-said]"), choice.dataset.person);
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
    trouble.hidden = reply !== null && reply.status < 500;
    if (!trouble.hidden) continue;
    const next = (await pageIn(reply)).querySelector("#progress");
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

function complain(form, problem) {
  const alert = form.querySelector("[role=alert]");
  alert.textContent = problem;
  alert.hidden = !problem;
  if (problem) alert.scrollIntoView({ block: "nearest" });
}

// A file input forgets its files at each new choice, so the list is kept here.
function collectFiles(form) {
  const input = form.elements.file;
  const chosen = new Set();

  function row(file) {
    const [item, name, remove] = ["li", "bdi", "button"].map((tag) => document.createElement(tag));
    name.textContent = file.name;
    Object.assign(remove, { type: "button", textContent: "Remove", ariaLabel: `Remove ${file.name}` });
    remove.addEventListener("click", () => {
      chosen.delete(file);
      add([]);
      input.focus();
    });
    item.append(name, remove);
    return item;
  }

  function add(files) {
    for (const file of files) chosen.add(file);
    const transfer = new DataTransfer();
    for (const file of chosen) transfer.items.add(file);
    input.files = transfer.files;
    form.querySelector(".chosen").replaceChildren(...[...chosen].map(row));
    complain(form, sizeProblem(form));
  }

  add(input.files); // A browser may restore them on the way back to the page.
  input.addEventListener("change", () => add(input.files));
  // On the whole page: a browser opens a file that misses the box, and what was pasted is lost.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    form.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const folders = items.filter((item) => item.webkitGetAsEntry()?.isDirectory);
    add(items.filter((item) => !folders.includes(item)).map((item) => item.getAsFile()));
    if (folders.length) complain(form, "A folder cannot be sent. Drop the files in it, or give it to parcferme run.");
  });
}

function sizeProblem(form) {
  const { file, text } = form.elements;
  const size = [...file.files, new Blob([text.value])].reduce((sum, each) => sum + each.size, 0);
  const most = Number(file.dataset.mostBytes);
  const [given, limit] = [size, most].map((bytes) => bytes.toLocaleString("en"));
  return size > most ? `This is ${given} bytes, and the limit is ${limit}. Send less at once, or use parcferme run.` : "";
}

// The page stays, so a refusal loses neither the text nor the files.
function sendInPlace(form) {
  const button = form.querySelector(".primary");

  async function send() {
    const request = { method: "POST", body: new FormData(form), headers: { Accept: "text/html" } };
    const reply = await fetch(new URL("/add", location.origin), request).catch(() => null);
    if (!reply) return "The server did not answer, or a file could not be read. Try again.";
    if (reply.ok) return location.assign(reply.url);
    const page = await pageIn(reply);
    return (page.querySelector("[role=alert]") ?? page.body).textContent || `The server answered ${reply.status}.`;
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    complain(form, sizeProblem(form) || ((await send()) ?? ""));
    button.disabled = false;
  });
}

all(".stepper").forEach(showEvidence);
all("#progress").forEach(followProgress);
all("form.add").forEach(collectFiles);
all("form.add").forEach(sendInPlace);
