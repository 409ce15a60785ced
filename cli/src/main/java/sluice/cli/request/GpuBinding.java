package sluice.cli.request;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sluice.cli.command.Exit;
import sluice.model.gres.Gres;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.GresRequest;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** --gpu-bind and --tres-bind, as the number of its node's GPUs that each task sees in turn; 0 for all of them. */
final class GpuBinding {
    private static final Pattern FORM = Pattern.compile(
            "(?:verbose,)?(?:none|closest|verbose|(per_task|single):([1-9]\\d{0,8})|(map|mask)(?:_gpu)?:([\\dxa-f*,]+))",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern TRES = Pattern.compile("(?:gres[/:])?([\\w.-]+):(.+)");

    private GpuBinding() {}

    static int gpusPerTask(JobRequest request) {
        Optional<String> gpuBind = request.text("gpu-bind");
        Optional<Integer> asked = request.isExplicit("tres-bind") || gpuBind.isEmpty()
                ? request.text("tres-bind").flatMap(GpuBinding::parseTres)
                : gpuBind.map(GpuBinding::parse);
        if (asked.isPresent()) return asked.get();
        GresRequest gres = request.resources().gres();
        return gres.tasksPerGpu() > 0 ? 1 : Math.clamp(GresRequest.gpus(gres.perTask()), 0, Integer.MAX_VALUE);
    }

    /** No GPU is known to be closer to a task than another, so {@code closest} means all of them. */
    static int parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) throw Exit.error(Submitter.USAGE_STATUS, "Invalid --gpu-bind argument: gpu:" + text);
        if (form.group(1) == null && form.group(3) == null) return 0;
        if ("per_task".equalsIgnoreCase(form.group(1))) return Integer.parseInt(form.group(2));
        if ("1".equals(form.group(2)) || ("map".equalsIgnoreCase(form.group(3)) && countsUp(form.group(4)))) return 1;
        throw new Refused(
                Code.UNSUPPORTED,
                "--gpu-bind=" + text + " is not supported: tasks get their node's GPUs in turn.",
                "Use per_task:N, single:1 or none.");
    }

    /** Only GPUs have devices that a task could be bound to. */
    static Optional<Integer> parseTres(String text) {
        Optional<Integer> gpus = Optional.empty();
        for (String item : Text.split(text, '+')) {
            Matcher tres = TRES.matcher(item);
            if (!tres.matches()) throw Values.invalid("tres-bind", "Write it like gres/gpu:per_task:1.");
            if (tres.group(1).equals(Gres.GPU)) gpus = Optional.of(parse(tres.group(2)));
        }
        return gpus;
    }

    private static boolean countsUp(String list) {
        List<String> devices = Text.split(list, ',');
        return devices.size() > 1
                && IntStream.range(0, devices.size()).allMatch(i -> Digits.value(devices.get(i)) == i);
    }
}
