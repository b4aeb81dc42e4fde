// Draws the frames in `scene` on the animation called `name`. `plots/swarm.py` supplies both.
// JupyterLab can hold several copies of it in one document, so each that is idle gets started.
(function (name, scene) {
  document.querySelectorAll(`[data-swarm="${name}"]`).forEach((root) => {
    if (root.querySelector("button").onclick) return;
    const [button, time, place] = ["button", ".time", ".place"].map((s) => root.querySelector(s));
    const pictures = scene.map((setting) => {
      const picture = new Image();
      picture.onload = draw;
      picture.src = setting.picture;
      return picture;
    });
    let timer = null;

    function draw() {
      const setting = scene[place.value];
      root.querySelector(".time-value").textContent = time.value;
      root.querySelector(".place-value").textContent = setting.label;
      root.querySelectorAll("figure").forEach((panel, k) => {
        const canvas = panel.querySelector("canvas");
        const pen = canvas.getContext("2d");
        const swarm = setting.swarms[k];
        const scale = canvas.width / 1000;
        pen.drawImage(pictures[place.value], 0, 0, canvas.width, canvas.height);
        const [x, y] = setting.optimum.map((value) => value * scale);
        pen.strokeStyle = "#000";
        pen.lineWidth = 2;
        pen.strokeRect(x - 11, canvas.height - y - 11, 22, 22);
        pen.fillStyle = swarm.colour;
        pen.strokeStyle = "#fff";
        for (const [across, up] of swarm.frames[time.value]) {
          pen.beginPath();
          pen.arc(across * scale, canvas.height - up * scale, 6, 0, 2 * Math.PI);
          pen.fill();
          pen.stroke();
        }
        panel.querySelector(".note").textContent = swarm.note;
      });
    }

    function toggle() {
      timer = timer ? clearInterval(timer) : setInterval(advance, 160);
      button.textContent = timer ? "Pause" : "Play";
    }

    function advance() {
      time.value = (Number(time.value) + 1) % (Number(time.max) + 1);
      draw();
    }

    button.onclick = toggle;
    time.oninput = place.oninput = draw;
  });
})
