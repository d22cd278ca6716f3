"""Keys that older releases of Energon-Kube had. All are at the top level."""

from energon.config.renames.entries import Renamed, Unsupported, table

ENERGON_KUBE = table(
    {
        "project": "ado",
        "kp_chart_verison": "kp_chart_version",
        "use_bottlerocket": Renamed("ami_type", "For true, write BOTTLEROCKET_x86_64."),
        "cw_observability_tags": "addons.amazon-cloudwatch-observability.tags",
        "lb_controller_tags": Unsupported("The controller's role gets pod_identity_tags and tags."),
        """fb_chart_version fb_chart_verison fb_log_encryption fb_log_systemd fb_tags
        fb_log_retention fb_system_log_retention fb_drop_namespaces fb_kube_namespaces
        fb_log_filters fb_additional_log_filters drop_namespaces kube_namespaces log_filters
        additional_log_filters""": Unsupported(
            "Fluent Bit now comes with an add-on. Configure it in "
            "addons.amazon-cloudwatch-observability.configuration_values."
        ),
    }
)
