"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const slider = document.getElementById("time");
const button = document.getElementById("play");
const TRACK = "#56b4e9", FORECAST = "#e69f00", GHOST = "#cc79a7", MARKED = "#ff7a3d";
const PIXELS_PER_METRE = 22, METRES_BEHIND = 12, STEP_MILLISECONDS = 100;

const shown = (name) => document.querySelector(`input[name=${name}]`).checked;

function traceBox(pen, [x, y, heading, length, width], margin = 0) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(heading);
  pen.beginPath();
  pen.rect(-length / 2 - margin, -width / 2 - margin, length + 2 * margin, width + 2 * margin);
  pen.restore();
}

function fillBox(pen, box, colour) {
  traceBox(pen, box);
  pen.fillStyle = colour;
  pen.fill();
}

function strokeLine(pen, points, colour, width) {
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

function writeLabel(pen, text, x, y, colour) {
  pen.font = "600 22px system-ui, sans-serif";
  pen.lineWidth = 5;
  pen.lineJoin = "round";
  pen.strokeStyle = "#14181d";
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

function drawPoints(pen, packed, colour) {
  const centimetres = new DataView(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)).buffer);
  pen.fillStyle = colour;
  for (let at = 0; at < centimetres.byteLength; at += 4) {
    pen.fillRect(centimetres.getInt16(at, true) / 100 - 0.05, centimetres.getInt16(at + 2, true) / 100 - 0.05, 0.1, 0.1);
  }
}

function drawForecasts(pen, moment) {
  moment.paths.forEach((modes, row) => modes.forEach((path, mode) => {
    const start = moment.tracks[row], [x, y] = path.at(-1);
    if (Math.hypot(x - start[0], y - start[1]) < 0.6) return;
    pen.globalAlpha = Math.sqrt(moment.weights[row][mode]);
    strokeLine(pen, [start, ...path], FORECAST, 0.12);
    pen.globalAlpha *= 0.2;
    pen.beginPath();
    pen.arc(x, y, moment.spread[row][mode], 0, 2 * Math.PI);
    pen.fillStyle = FORECAST;
    pen.fill();
  }));
  pen.globalAlpha = 1;
}

function drawTop(canvas, run, moment) {
  const pen = canvas.getContext("2d"), [x, y, heading] = moment.ego;
  const egoFrame = new DOMMatrix([PIXELS_PER_METRE, 0, 0, -PIXELS_PER_METRE, METRES_BEHIND * PIXELS_PER_METRE, canvas.height / 2]);
  const world = egoFrame.rotate(-heading * 180 / Math.PI).translate(-x, -y);
  pen.reset();
  pen.setTransform(world);
  for (const [kind, colour] of [["pavement", "#343a42"], ["shoulder", "#20252b"], ["parking", "#20252b"], ["driving", "#252b32"]]) {
    run.lanes.filter((lane) => lane.kind === kind).forEach((lane) => strokeLine(pen, lane.points, colour, lane.width - 0.08));
  }
  run.crossings.forEach((box) => fillBox(pen, box, "#3d444d"));
  run.props.forEach((box) => fillBox(pen, box, "#1d2228"));
  fillBox(pen, moment.ego, "#009e73");
  const marked = moment.actors.find((actor) => actor[5] === run.marked?.actor);
  if (shown("truth")) moment.actors.forEach((actor) => fillBox(pen, actor, actor === marked ? MARKED : actor[6] ? "#b9c0c9" : "#565e68"));
  if (shown("points")) {
    pen.setTransform(egoFrame);
    drawPoints(pen, moment.points[0], "#4b5560");
    drawPoints(pen, moment.points[1], "#f0e442");
    pen.setTransform(world);
  }
  if (shown("forecasts")) drawForecasts(pen, moment);
  for (const track of shown("tracks") ? moment.tracks : []) {
    traceBox(pen, track, 0.15);
    pen.setLineDash(track[5] === -1 ? [0.2, 0.15] : []);
    pen.strokeStyle = track[5] === -1 ? GHOST : TRACK;
    pen.lineWidth = 0.1;
    pen.stroke();
  }
  pen.resetTransform();
  pen.setLineDash([]);
  if (marked && shown("truth")) {
    const at = world.transformPoint({ x: marked[0], y: marked[1] });
    writeLabel(pen, run.marked.label + (marked[6] ? "" : ", hidden"), at.x + 20, at.y + 34, MARKED);
  }
  const ending = moment === run.moments.at(-1) ? ` · ${run.ending} at ${moment.time.toFixed(1)} s` : "";
  writeLabel(pen, `${moment.kph} km/h${ending}`, 16, 32, "#fff");
  strokeLine(pen, [[16, canvas.height - 16], [16 + 10 * PIXELS_PER_METRE, canvas.height - 16]], "#fff", 2);
  writeLabel(pen, "10 m", 16, canvas.height - 26, "#fff");
}

function drawHeat(pen, { box: [left, top, right, bottom], percent }, scale) {
  const grid = new OffscreenCanvas(percent[0].length, percent.length);
  const colours = percent.flat().flatMap((chance) => [255, 150 + chance, 0, 19 * Math.sqrt(chance)]);
  grid.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(colours), grid.width), 0, 0);
  pen.drawImage(grid, left * scale, top * scale, (right - left) * scale, (bottom - top) * scale);
}

async function drawCamera(canvas, run, moment, camera) {
  const image = new Image(), [width, height] = run.cameras[camera], scale = 1280 / width;
  canvas.wanted = moment;
  image.src = moment.images[camera];
  await image.decode();
  if (canvas.wanted !== moment) return;
  [canvas.width, canvas.height] = [1280, height * scale];
  const pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  if (camera === 0 && shown("forecasts")) moment.heat.forEach((grid) => drawHeat(pen, grid, scale));
  for (const [left, top, right, bottom, seenBy, category, score, actor] of shown("boxes") ? moment.boxes : []) {
    if (seenBy !== camera) continue;
    const colour = actor === -1 ? GHOST : actor === run.marked?.actor ? MARKED : TRACK;
    pen.strokeStyle = colour;
    pen.lineWidth = 2.5;
    pen.strokeRect(left * scale, top * scale, (right - left) * scale, (bottom - top) * scale);
    if (colour === MARKED || (run.categories[category] === "pedestrian" && (bottom - top) * scale > 90)) {
      writeLabel(pen, `${run.categories[category]} ${score.toFixed(2)}`, left * scale, top * scale - 7, colour);
    }
  }
  canvas.dataset.time = moment.time;
}

function draw() {
  const time = slider.valueAsNumber, [left, right] = data.plot;
  document.getElementById("clock").value = `${time.toFixed(1)} s`;
  document.getElementById("cursor").style.left = `${100 * (left + (right - left) * time / data.end)}%`;
  document.querySelectorAll(".run").forEach((panel, index) => {
    const run = data.runs[index], moment = run.moments.findLast((each) => each.time <= time + 1e-6);
    drawTop(panel.querySelector(".top"), run, moment);
    panel.querySelectorAll(".camera").forEach((canvas, camera) => drawCamera(canvas, run, moment, camera));
  });
}

let timer = null;

function pause() {
  clearInterval(timer);
  timer = null;
  button.textContent = "Play";
}

button.addEventListener("click", () => {
  if (timer !== null) return pause();
  if (slider.valueAsNumber >= data.end) slider.value = 0;
  button.textContent = "Pause";
  timer = setInterval(() => {
    slider.stepUp();
    draw();
    if (slider.valueAsNumber >= data.end) pause();
  }, STEP_MILLISECONDS);
});
document.addEventListener("input", draw);
draw();
