"""Find Chromium and start it, cut off from the network."""

import os
import shutil
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright

from outliers.errors import OutliersError
from outliers.phrases import shortened

MAX_SCRIPT_MEGABYTES = 512

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
)
# Only the last such switch counts, so this repeats those of Playwright's that matter here.
_DISABLED_FEATURES = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    # Else each window's address bar gets a process, and each page a new frame.
    "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "WebUIOmniboxPopup,WebUIReloadButton,RenderDocument,SpareRendererForSitePerProcess,Translate,"
    # A frame in a process of its own would have its requests go unanswered.
    "IsolateSandboxedIframes,OriginKeyedProcessesByDefault"
)
_SWITCHES = [
    # No name or address resolves, so what the fetcher does not answer goes nowhere: WebSockets,
    # workers, prefetches and Chromium's own calls home. Only WebRTC's UDP needs no resolver.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # The headless shell's spelling.
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--block-new-web-contents",
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    "--window-size=200,100",  # Pages are told of a larger one.
    f"--disable-features={_DISABLED_FEATURES}",
    f"--js-flags=--max-old-space-size={MAX_SCRIPT_MEGABYTES}",
]
_UNWANTED_SWITCHES = ["--disable-popup-blocking", "--disable-ipc-flooding-protection"]


def installed_browser() -> str | None:
    return next(filter(None, (shutil.which(os.path.expandvars(one)) for one in _PROGRAMS)), None)


def is_root() -> bool:
    """Chromium refuses to start its sandbox as root."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


async def launch(playwright: Playwright) -> Browser:
    program = installed_browser()
    try:
        return await playwright.chromium.launch(
            executable_path=program,
            chromium_sandbox=not is_root(),
            args=_SWITCHES,
            ignore_default_args=_UNWANTED_SWITCHES,
        )
    except Error as error:
        if program is None and not Path(playwright.chromium.executable_path).exists():
            raise OutliersError(
                "rendering needs Chrome or Chromium; install one, "
                "or run: playwright install chromium"
            ) from error
        cause = shortened(" ".join(error.message.split()), 300)
        raise OutliersError(f"{program or 'Chromium'} did not start: {cause}") from error
