// The panes of one target, which zoom and pan together.
class Viewer {
  constructor(root) {
    this.root = root;
    this.panes = [...root.querySelectorAll(".pane")];
    this.images = this.panes.map(pane => pane.firstElementChild);
    this.width = Number(this.images[0].getAttribute("width"));
    this.height = Number(this.images[0].getAttribute("height"));
    this.layerHeight = Number(root.dataset.height);
    root.classList.add("live");
    root.style.setProperty("--shape", this.width / this.height);
    this.addTools();
    const values = root.querySelector(".values");
    this.valueTools = values && new ValueTools(this, values);
    this.panes.forEach(pane => this.listen(pane));
    // A pane has no size until its pass is unfolded.
    new ResizeObserver(() => this.scale ? this.draw() : this.appear()).observe(this.panes[0]);
  }

  appear() {
    this.fit();
    if (this.scale)
      this.valueTools?.appear();
  }

  addTools() {
    const tools = document.createElement("div");
    tools.className = "tools";
    const actions = {
      "Flip": () => this.flip(),
      "Zoom in": () => this.zoom(2),
      "Zoom out": () => this.zoom(0.5),
      "Fit": () => this.fit(),
    };
    for (const [textContent, onclick] of Object.entries(actions))
      tools.append(Object.assign(document.createElement("button"), { textContent, onclick }));
    const click = this.root.dataset.explain ? "a pixel's command" : "a pixel's place";
    tools.append(`Wheel zooms, drag pans, F flips, and a click gives ${click}.`);
    this.command = document.createElement("code");
    this.root.prepend(tools);
    this.root.append(this.command);
  }

  listen(pane) {
    let travel = 0;
    pane.onpointerdown = event => {
      travel = 0;
      pane.setPointerCapture(event.pointerId);
    };
    pane.onpointermove = event => {
      if (!pane.hasPointerCapture(event.pointerId))
        return this.hover(...this.pointAt(pane, event));
      travel += Math.abs(event.movementX) + Math.abs(event.movementY);
      this.x -= event.movementX / this.scale;
      this.y -= event.movementY / this.scale;
      this.draw();
    };
    pane.onclick = event => travel < 4 && this.pick(...this.pointAt(pane, event));
    pane.addEventListener("wheel", event => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, ...this.pointAt(pane, event));
    }, { passive: false });
  }

  pointAt(pane, event) {
    const box = pane.getBoundingClientRect();
    return [this.x + (event.clientX - box.left - box.width / 2) / this.scale,
            this.y + (event.clientY - box.top - box.height / 2) / this.scale];
  }

  // Null outside the picture.
  pixelAt(x, y) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height)
      return null;
    return { index: Math.floor(y) * this.width + Math.floor(x), layer: Math.floor(y / this.layerHeight),
             pixel: `${Math.floor(x)},${Math.floor(y % this.layerHeight)}` };
  }

  hover(x, y) {
    const at = this.pixelAt(x, y);
    if (at)
      this.valueTools?.point(at.index, `Pixel ${at.pixel}${at.layer ? ` of layer ${at.layer}` : ""}`);
  }

  pick(x, y) {
    const { layer, pixel } = this.pixelAt(x, y) ?? {};
    if (!pixel)
      return;
    const explain = this.root.dataset.explain;
    this.command.textContent = explain ? `${explain}${layer ? ` --layer ${layer}` : ""} --pixel ${pixel}` : pixel;
  }

  // Takes the place of that picture, when it is first asked for.
  canvas(index) {
    if (this.images[index].tagName === "IMG") {
      const canvas = Object.assign(document.createElement("canvas"), { width: this.width, height: this.height });
      this.images[index].replaceWith(canvas);
      this.images[index] = canvas;
      this.draw();
    }
    return this.images[index];
  }

  // The first two pictures change places.
  flip() {
    const [first, second] = this.root.querySelectorAll("figure");
    second.after(first);
  }

  // Keeps the point x, y where it is.
  zoom(factor, x = this.x, y = this.y) {
    const scale = Math.min(Math.max(this.scale * factor, 1 / 64), 128);
    this.x = x + (this.x - x) * this.scale / scale;
    this.y = y + (this.y - y) * this.scale / scale;
    this.scale = scale;
    this.draw();
  }

  frame(x, y, width, height, margin) {
    const pane = this.panes[0];
    this.x = x + width / 2;
    this.y = y + height / 2;
    this.scale = Math.min(pane.clientWidth / (width + margin), pane.clientHeight / (height + margin));
    this.draw();
  }

  fit() {
    this.frame(0, 0, this.width, this.height, 0);
  }

  show(x, y, width, height, layer) {
    this.frame(x, y + layer * this.layerHeight, width, height, 16);
    this.root.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const left = this.panes[0].clientWidth / 2 - this.x * this.scale;
    const top = this.panes[0].clientHeight / 2 - this.y * this.scale;
    for (const image of this.images)
      image.style.transform = `translate(${left}px, ${top}px) scale(${this.scale})`;
  }
}

const viewers = [...document.querySelectorAll(".viewer")].map(root => new Viewer(root));

for (const button of document.querySelectorAll("[data-region]"))
  button.onclick = () => viewers
    .find(({ root }) => button.closest("details").contains(root) && root.dataset.target === button.dataset.target)
    ?.show(...button.dataset.region.split(",").map(Number));

document.onkeydown = event => {
  if (event.key.toLowerCase() === "f" && !event.ctrlKey && !event.metaKey)
    viewers.forEach(viewer => viewer.flip());
};
