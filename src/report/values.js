"use strict";

// A float with an exponent of 5 bits and no sign.
function smallFloat(code, mantissaBits) {
  const exponent = code >> mantissaBits, fraction = (code & (1 << mantissaBits) - 1) / (1 << mantissaBits);
  if (exponent === 31)
    return fraction ? NaN : Infinity;
  return (exponent ? 1 + fraction : 2 * fraction) * (1 << exponent) / 32768;
}

const floatBits = new DataView(new ArrayBuffer(4));
const signed = (code, bits) => code << 32 - bits >> 32 - bits;
const codings = {
  unorm: (code, bits) => code / (2 ** bits - 1),
  snorm: (code, bits) => Math.max(signed(code, bits) / (2 ** (bits - 1) - 1), -1),
  uint: code => code,
  sint: signed,
  float: code => (floatBits.setUint32(0, code), floatBits.getFloat32(0)),
  half: code => (code >> 15 ? -1 : 1) * smallFloat(code & 0x7fff, 10),
  ufloat: (code, bits) => smallFloat(code, bits - 5),
  shared: (code, bits, word) => code * 2 ** ((word >>> 27) - 24),
};

// The texels of one target, as src/diff/report_values.c writes them. Version 0 is the GPU's, and 1 the reference's.
class Values {
  constructor(element) {
    this.data = element.dataset;
    this.bytes = Number(this.data.bytes);
    this.fields = this.data.fields.split(" ").map(field => field.split(","))
      .map(([coding, ...place]) => [codings[coding], ...place.map(Number)]);
    this.fields.length = this.fields.findLastIndex(([decode]) => decode) + 1;
    this.isInteger = /int/.test(this.data.fields);
    this.isFloatColor = /float|half|shared/.test(this.data.fields) && this.fields.length > 2;
  }

  // Nothing is unpacked until it is needed.
  load() {
    return this.loading ??= this.inflate();
  }

  async inflate() {
    const deflated = await fetch(`data:;base64,${this.data.deflated}`);
    const inflated = new Response(deflated.body.pipeThrough(new DecompressionStream("deflate")));
    const planes = new Uint8Array(await inflated.arrayBuffer());
    const pixels = this.pixels = planes.length / (2 * this.bytes + 1), size = this.bytes * pixels;
    for (let i = 0; i < size; i++) {
      planes[i] += i % pixels ? planes[i - 1] : 0;
      planes[size + i] += planes[i];
    }
    this.versions = [planes.subarray(size, 2 * size), planes.subarray(0, size)];
    this.samples = planes.subarray(2 * size);
  }

  at(version, pixel, component) {
    const field = this.fields[component];
    if (!field?.[0])
      return component === 3 ? 1 : 0;
    const [decode, index, shift, bits] = field;
    let word = 0;
    for (let byte = 4 * index; byte < Math.min(4 * index + 4, this.bytes); byte++)
      word |= this.versions[version][byte * this.pixels + pixel] << 8 * (byte & 3);
    return decode(word << 32 - shift - bits >>> 32 - bits, bits, word);
  }

  text(version, pixel) {
    const digits = this.isInteger ? 10 : this.fields[0][3] > 16 ? 9 : 5;
    return `(${this.fields.map((_, c) => Number(this.at(version, pixel, c).toPrecision(digits))).join(", ")})`;
  }

  // The lowest and highest finite value of the reference, or null if they do not differ.
  range(components) {
    let lowest = Infinity, highest = -Infinity;
    for (const component of new Set(components.filter(c => c < this.fields.length)))
      for (let pixel = 0; pixel < this.pixels; pixel++) {
        const value = this.at(1, pixel, component);
        if (Number.isFinite(value)) {
          lowest = Math.min(lowest, value);
          highest = Math.max(highest, value);
        }
      }
    return lowest < highest ? [lowest, highest] : null;
  }

  // The three components become red, green and blue. A NaN is magenta.
  paint(canvas, version, components, black, white, gamma) {
    const image = new ImageData(canvas.width, canvas.height), rgba = image.data.fill(255);
    for (let pixel = 0; pixel < this.pixels; pixel++)
      for (let c = 0; c < 3; c++) {
        const value = this.at(version, pixel, components[c]);
        if (Number.isNaN(value)) {
          rgba.set([255, 0, 255], 4 * pixel);
          break;
        }
        rgba[4 * pixel + c] = 255 * (Math.max(value - black, 0) / (white - black)) ** (1 / gamma);
      }
    canvas.getContext("2d").putImageData(image, 0, 0);
  }
}

// The controls for exposure and channels of a Viewer that has values, and the line with those under the cursor.
class ValueTools {
  constructor(viewer, element) {
    this.viewer = viewer;
    this.values = new Values(element);
    const make = (tag, members) => Object.assign(document.createElement(tag), members);
    const oninput = () => this.show();
    this.exposure = make("input", { type: "range", min: -32, max: 32, step: 0.5, value: 0, name: "exposure", oninput });
    this.channel = make("select", { name: "channel", oninput });
    const names = this.values.fields.length > 1 ? ["RGB", ..."RGBA".slice(0, this.values.fields.length)] : ["R"];
    this.channel.append(...names.map(name => new Option(name)));
    this.fitted = make("input", { type: "checkbox", name: "fitted", oninput });
    this.gamma = make("input", { type: "checkbox", name: "gamma", checked: this.values.isFloatColor, oninput });
    this.scale = make("span", { className: "scale" });
    this.readout = make("pre", { className: "readout", textContent: "Point at a pixel for its values." });
    const tools = make("div", { className: "tools" });
    const controls = { "Exposure": this.exposure, "Channel": this.channel, "Fit range": this.fitted, "Gamma": this.gamma };
    for (const [textContent, control] of Object.entries(controls))
      tools.appendChild(make("label", { textContent })).append(control);
    tools.append(this.scale);
    viewer.root.querySelector(".panes").before(tools, this.readout);
  }

  // When the panes first have a size. The page's own pictures have no gamma.
  appear() {
    if (this.gamma.checked)
      this.show();
  }

  async show() {
    const { values, viewer } = this;
    await values.load();
    const components = this.channel.value === "RGB" ? [0, 1, 2] : Array(3).fill("RGBA".indexOf(this.channel.value));
    const [black, top] = this.fitted.checked && values.range(components) || [0, values.isInteger ? 255 : 1];
    const stops = Number(this.exposure.value), white = black + (top - black) / 2 ** stops;
    for (const version of [0, 1])
      values.paint(viewer.canvas(version), version, components, black, white, this.gamma.checked ? 2.2 : 1);
    const brief = value => Number(value.toPrecision(6));
    this.scale.textContent = `${stops > 0 ? "+" : ""}${stops} stops: black is ${brief(black)}, white ${brief(white)}`;
  }

  async point(pixel, place) {
    const { values } = this;
    await values.load();
    const sample = values.data.samples > 1 ? `, sample ${values.samples[pixel]}` : "";
    this.readout.textContent = `${place}${sample}\nGPU        ${values.text(0, pixel)}\nReference  ${values.text(1, pixel)}`;
  }
}
